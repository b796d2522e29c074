version: 1
floor_z: 0.02
robot: {x: 1.0, y: 2.0, yaw: 0.5}
speaker: {x: 0.0, y: 0.0, yaw: 1.0e-07}
objects:
- id: '7'
  label: chair
  center: [1.0, 2.0, 0.4]
  size: [0.5, 0.5, 0.8]
  yaw: 6.512345678
  front_yaw: 1.6
  color: [200.0, 10.0, 10.0]
  label_scores: {chair: 0.8, stool: 0.1}
- id: added-2
  label: Küche
  center: [0.0, 3.0, 0.1]
  size: [0.4, 0.3, 0.2]
  yaw: 0.0
- id: '9'
  center: [4.0, 0.0, 0.5]
  size: [1.0, 1.0, 1.0]
  yaw: 0.0
