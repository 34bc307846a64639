apps:
  notes-android:
    path: build/notes.apk
