"""A collection small enough to search by eye."""

NEWS = [
    {
        "id": "a",
        "text": "Heavy rain hit Corpus Christi. The Red Cross opened shelters.",
        "title": "Landfall",
        "url": "https://www.example.org/a",
        "date": "2017-08-25T23:30:00-05:00",
        "desk": "weather",
        "tags": ["storm", "texas"],
    },
    {
        "id": "b",
        "text": "Volunteers reached Corpus Christi, and the Red Cross thanked them.",
        "date": "2017-09-01",
        "desk": "local",
        "tags": ["texas"],
    },
    {"id": "c", "text": "😀 São Paulo's <b> rain was heavy.", "date": "2018", "desk": "weather"},
    {"id": "d", "text": "The flag was red. Cross the bridge to Corpus Christi.", "desk": "travel"},
]
