# A pose that a person has named. Metres and radians.
string name
float64 x
float64 y
float64 yaw
float64 z  # tells the storey; NaN if unknown
