"""Steps as data. A step checks its own fields and lays out nothing else, so what is printed is what was checked."""
