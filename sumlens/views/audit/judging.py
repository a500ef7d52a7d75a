"""The findings that take several documents: copies, repeated pages, and pages that drifted."""

from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection

from sumlens.limits import check_time
from sumlens.views.audit.sketches import are_near
from sumlens.views.audit.subject import cosine

_REPEATS = 5  # addresses of one site; an article seldom has more than three
_SITE_LIKE_REPEATS = 3
_FAR = 0.25  # of the median document's nearness to the subject
_FEW = 0.1  # if more short texts are that far, they are varied rather than astray
_SAME_SUBJECT = 0.1  # cosine; unrelated articles have about 0.02, and two on one event 0.25

# Each document is tried against the first of each of its bands, so pairs grow with documents.
_LINK_COPIES = """
CREATE INDEX by_key ON bands (key, doc);
CREATE TABLE pairs AS SELECT DISTINCT head, doc
    FROM (SELECT key, min(doc) AS head FROM bands GROUP BY key HAVING count(*) > 1)
    JOIN bands USING (key) WHERE doc > head;
CREATE TABLE links AS SELECT head, pairs.doc FROM pairs
    JOIN sketches AS one ON one.doc = head JOIN sketches AS other ON other.doc = pairs.doc
    WHERE are_near(one.bins, other.bins);
CREATE INDEX by_text ON docs (text);
INSERT INTO links SELECT head, doc
    FROM (SELECT text, min(doc) AS head FROM docs GROUP BY text HAVING count(*) > 1)
    JOIN docs USING (text) WHERE doc > head;
INSERT INTO links SELECT doc, head FROM links;
UPDATE docs SET kin = doc WHERE doc IN (SELECT doc FROM links);
"""
# Connected components: each takes its neighbours' least label, and then that label's own.
_SPREAD = """
UPDATE docs SET kin = near.least FROM (
    SELECT links.doc, min(label.kin) AS least FROM links
    JOIN docs AS neighbour ON neighbour.doc = head JOIN docs AS label ON label.doc = neighbour.kin
    GROUP BY links.doc
) AS near WHERE near.doc = docs.doc AND near.least < docs.kin
"""
_REPEATED = """
UPDATE docs SET junk = 'repeated' FROM (
    SELECT {alike}, site, count(DISTINCT address) AS addresses, count(*) AS size
    FROM docs WHERE kin IS NOT NULL AND short_page GROUP BY {alike}, site
) AS same
WHERE same.{alike} = docs.{alike} AND same.site IS docs.site AND junk IS NULL AND short_page
    AND {enough}
"""
# Near copies may be real reports in one template, so they must also read like a site's talk.
_ENOUGH = {
    "text": f"addresses >= {_REPEATS}",
    "kin": f"site_like AND iif(addresses, addresses >= {_SITE_LIKE_REPEATS}, size >= {_REPEATS})",
}
# The one to keep is a page's current version, which is what most views count.
KEEP_FIRST = "junk IS NOT NULL, superseded, first_day IS NULL, first_day, tokens DESC, id"
_COPIES = f"""
UPDATE docs SET copy = 1 WHERE doc IN (
    SELECT doc FROM (
        SELECT doc, row_number() OVER (PARTITION BY kin ORDER BY {KEEP_FIRST}) AS place
        FROM docs WHERE kin IS NOT NULL
    ) WHERE place > 1
)
"""
_CAPTURES = """
SELECT page, time.value, doc, docs.id, url, junk, terms
FROM versions JOIN docs USING (doc), json_each(captures) AS time
WHERE page IN (SELECT page FROM versions GROUP BY page HAVING count(*) > 1)
ORDER BY page, time.value, docs.id
"""


def judge(db: Connection, of_pages: bool) -> None:
    db.create_function("are_near", 2, are_near, deterministic=True)
    db.executescript(_LINK_COPIES)
    while db.execute(_SPREAD).rowcount:
        check_time()
    for alike, enough in _ENOUGH.items():
        db.execute(_REPEATED.format(alike=alike, enough=enough))
    db.execute(_COPIES)
    db.execute("CREATE INDEX by_kin ON docs (kin) WHERE kin IS NOT NULL")
    far = f"junk IS NULL AND nearness < {_FAR}"
    if of_pages or db.execute(f"SELECT total({far}) <= count(*) * {_FEW} FROM docs").fetchone()[0]:
        db.execute(f"UPDATE docs SET off_topic = 1 WHERE {far}")
    _find_drifts(db)


def _find_drifts(db: Connection) -> None:
    """Each capture is compared with its page's first that is not junk."""
    db.execute("CREATE TABLE drifts (url, date, id, first_id, returned)")
    db.execute("CREATE TABLE strays (doc INTEGER PRIMARY KEY)")
    for _, captures in groupby(db.execute(_CAPTURES), itemgetter(0)):
        check_time()
        first_id = first_terms = left = returned = None
        for _, time, doc, doc_id, url, junk, terms in captures:
            if first_terms is None:
                first_id, first_terms = doc_id, None if junk else terms
            elif junk or (doc_id != first_id and cosine(first_terms, terms) < _SAME_SUBJECT):
                left = left or (url, time, doc_id)
                db.execute("INSERT OR IGNORE INTO strays VALUES (?)", [doc])
            elif left:
                returned = returned or time
        if left:
            db.execute("INSERT INTO drifts VALUES (?, ?, ?, ?, ?)", [*left, first_id, returned])
    db.execute("UPDATE docs SET drifted = 1 WHERE doc IN strays")
