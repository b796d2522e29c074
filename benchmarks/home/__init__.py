"""A robot in a whole home: rooms, places, errands, lessons and questions."""
