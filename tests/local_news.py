"""Eight short articles with nothing in common but three subjects."""

ARTICLES = [
    "Farmers in the valley lost half their wheat to the long drought this summer. "
    "Water prices have doubled since then.",
    "The school board voted to close two libraries despite loud protests from parents. "
    "Some blamed water prices for the deficit.",
    "A new vaccine trial began at the county hospital with ninety volunteers. "
    "The school board will let teachers take part.",
    "Heavy snow shut the mountain pass and stranded dozens of trucks overnight. "
    "The county hospital treated four drivers.",
    "The orchestra hired a young conductor from Lisbon after a lengthy search. "
    "She will meet the school board soon.",
    "Police recovered a stolen painting from a garage near the county hospital. "
    "Nobody has been arrested so far.",
    "Brewers complain that water prices are ruining their small businesses. "
    "Several plan to move north.",
    "The ferry will stop running in winter because too few people ride it. "
    "Nurses at the county hospital depend on it.",
]
NAMES = ["Ann Lee", "Bo Katz", "Cy Young", "Di Marsh", "Ed Roth", "Flo Diaz", "Gus Hall", "Hal Ito"]
