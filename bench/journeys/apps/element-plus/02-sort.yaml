name: Choosing a city and sorting
steps:
  - Five hotels are found to begin with
  - Choose Lisbon in the city dropdown
  - Only the three Lisbon hotels remain
  - Sort by price
  - Tram Stop Inn is first, at €60 a night
  - Now sort by rating
  - Tagus Palace leads the list
  - Change the city to Porto
  - Douro View is the only result
