name: Book and cancel classes
steps:
  - Open Classes
  - Spin Express is full and its Book button is greyed out
  - Book Boxing Basics
  - Boxing Basics has 1 place left
  - Book Pilates too
  - The line under the list names Boxing Basics and Pilates as your classes
  - Cancel the boxing class
  - Your classes now lists only Pilates
  - Boxing Basics is back to 2 places left
