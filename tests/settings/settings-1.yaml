version: 1
console:
  region: pal2
saves:
  shared: true
video:
  filter: crt
  sliders:
    crt-glow: 0.5
  aspect: custom
  custom_aspect: 1.25
  crop_x: 8
  crop_y: 12
  deinterlace: bob
  backend: opengl
  present_mode: mailbox
  gpu: '1'
overlay:
  frame_rate: true
  graph: true
