# Terzetto's settings. Edits are read at the next start; a key left out has its default.
version: 1
general:
  theme: dark
console:
  region: pal
  overclock: 0.5
  instant_cels: true
  real_seeks: true
  fast_loading: true
  bios: /games/bios
  kanji_rom: /games/kanji_rom
playing:
  rewind: false
  run_ahead: 2
  fast_forward: 2
  slow_motion: 0.1
  resume: false
sound:
  volume: 0
  muted: true
saves:
  shared: true
video:
  filter: crt
  sliders:
    crt-glow: 0.5
  aspect: custom
  custom_aspect: 0.25
  crop_x: 32
  crop_y: 32
  deinterlace: blend
  backend: software
  present_mode: immediate
  gpu: '1'
  target_pool_mb: 0
overlay:
  frame_rate: true
  graph: true
capture:
  size: 1280x720
  bitrate: 100
  key_frame_seconds: 0.5
  hardware_encoder: false
  container: gif
  lossless: true
  replay: true
  stream_server: rtmp://example.com/live
  show_rates: true
ports:
  port1: none
  port2: none
  port3: none
  port4: none
  port5: none
  port6: none
  port7: none
  port8: none
bindings:
  player1:
    a: Q, Pad North
  player2:
    a: Q, Pad North
  player3:
    a: Q, Pad North
  player4:
    a: Q, Pad North
  player5:
    a: Q, Pad North
  player6:
    a: Q, Pad North
  player7:
    a: Q, Pad North
  player8:
    a: Q, Pad North
  hotkeys:
    pause: F9
cores:
  library: /games/library
  system_folder: /games/system_folder
  wide_pal: true
  options:
    opera_high_resolution: enabled
games:
  0123456789abcdef0123456789abcdef:
    title: 'Quest: the Sequel'
    video:
      crop_x: 8
    console:
      overclock: 2.0
