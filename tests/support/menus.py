"""Using a window's menus as a player would."""


def find_item(window, *titles):
    """The action at the end of a path of menu titles, each given by its first words."""
    menu, action = window.menuBar(), None
    for title in titles:
        if action:
            menu = action.menu()
            menu.aboutToShow.emit()
        action = next((each for each in menu.actions() if each.iconText().startswith(title)), None)
    return action


def choose(window, *titles):
    find_item(window, *titles).trigger()
