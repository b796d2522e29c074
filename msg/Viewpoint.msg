float64 yaw               # the direction that the speaker most likely faces
float64[4] yaws           # the room's heading + 0, 90, 180 and 270 degrees
float64[4] probabilities
