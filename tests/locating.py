"""Finding things on the page as its reader would: by role and name."""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def region(scope, name):
    return scope.get_by_role("region", name=name, exact=True)
