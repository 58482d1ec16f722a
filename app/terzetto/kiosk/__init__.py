"""`--kiosk`: one game in a bare full-screen window, for cabinets and launchers. No Qt."""
