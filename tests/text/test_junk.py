import numpy as np
import pytest

from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document
from sumlens.text.junk import Suspects

MENU = "Home\nNews\nSport\nWeather\nAbout us\nContact\nSearch\nPrivacy policy\n"
STORY = (
    "The river rose two metres overnight and closed the bridge at Millford. Crews moved forty "
    "families to the school, where volunteers served breakfast. The council meets on Friday.\n"
)
BANNER = (
    "We use cookies to improve your experience. By continuing to browse, you agree to our use of "
    "cookies.\nAccept all cookies\nCookie settings\n"
)
JUNK = [
    ("not_found", "404 Not Found\nnginx/1.18.0"),
    (
        "not_found",
        MENU + "Oops! That page can’t be found.\nIt looks like nothing was found at this location. "
        "Maybe try a search?",
    ),
    (
        "not_found",
        "Sorry, we couldn't find that page. The link may be broken. Perhaps the dog ate it.",
    ),
    (
        "not_found",
        "Seite nicht gefunden\nDie gewünschte Seite wurde leider entfernt oder verschoben.",
    ),
    (
        "not_found",
        "Page introuvable\nDésolé, la page que vous cherchez n'existe pas ou a été déplacée.",
    ),
    ("not_found", "Страница не найдена\nК сожалению, запрашиваемая страница не существует."),
    ("not_found", "抱歉，您访问的页面不存在或已被删除。返回首页"),
    (
        "error",
        "503 Service Unavailable\nThe server is temporarily unable to service your request. "
        "Please try again later.",
    ),
    (
        "error",
        "Access Denied\nYou don't have permission to access this resource on this "
        "server.\nReference #18.2d35",
    ),
    (
        "login",
        "Sign in to continue\nEmail\nPassword\nRemember me\nForgot your password?\nDon't have "
        "an account? Register",
    ),
    ("cookies", BANNER),
    (
        "robot_check",
        "Just a moment...\nChecking your browser before accessing example.org.\nThis process is "
        "automatic. Your browser will redirect to your requested content shortly.\n"
        "DDoS protection by Cloudflare",
    ),
    ("robot_check", "You need to enable JavaScript to run this app."),
    (
        "parked",
        "floodrelief.org\nThis domain is for sale!\nBuy this domain\nRelated searches\nCheap "
        "flights\nCar insurance",
    ),
    ("footer", "© 2019 Acme Publishing. All rights reserved.\nTerms of use"),
    ("links", MENU + "Local\nWorld\nBusiness\nObituaries\nClassified ads\nLogin"),
]
REAL = [
    "I keep getting page not found when I click my account link.",
    "@acme your site says 404 page not found, please try again later. Fix it!",
    "Access denied: how Texas keeps voters from the polls",
    "Access denied to refugees",
    "Page not found: a quarter of the web has vanished since 2013",
    "Google uses cookies to track users, regulator finds",
    "We use cookies and cream in all our milkshakes",
    "Something went wrong with the brakes on the way to Leeds.",
    "The missing hiker could not be found on Sunday.",
    "Forgot password link never sends the reset code to new customers",
    "500 Internal Server Error when uploading invoices larger than 2 MB",
    "Please log in and vote for Maria, she deserves the prize!",
    'Visitors to the tax office\'s site saw "404 page not found" on Monday. The page you requested '
    "could not be found, it read. Officials blamed a failed upgrade and extended the deadline.",
    '"We use cookies" banners annoy most Europeans, a study found. Few click reject all, because '
    "designers hide the button. Regulators in Paris fined two firms last year.",
    BANNER + STORY,
    MENU + STORY + "© 2019 Acme. All rights reserved.",
    "The Road Home\nTwo roads in a yellow wood\nAnd long the traveller stood\nHome\nAt last\n© "
    "2019 Ann Lee. All rights reserved.",
    "Pancakes\n2 eggs\n1 cup flour\n1 cup milk\nSalt\nButter\nMaple syrup",
]
ANSWERS = [
    "Page not found",
    "Access denied",
    "Error 404. Page not found.",
    "I agree",
    "Forgot password",
    "Privacy policy",
]


def reasons(texts, are_pages):
    corpus = analyze_documents([Document(str(n), text) for n, text in enumerate(texts)])
    found = Suspects(corpus).reasons(np.full(len(texts), are_pages))
    return [found.get(doc) for doc in range(len(texts))]


@pytest.mark.parametrize(("reason", "text"), JUNK)
def test_a_page_that_stands_in_for_content_is_junk(reason, text):
    assert reasons([text], True) == [reason]


@pytest.mark.parametrize("text", REAL)
def test_a_text_that_quotes_or_carries_a_notice_is_not(text):
    assert reasons([text], True) == [None]


def test_a_short_notice_may_be_an_answer_to_a_survey():
    assert reasons(ANSWERS, False) == [None] * len(ANSWERS)


def test_the_other_documents_make_no_difference():
    texts = ["", *(text for _, text in JUNK), "😀", *REAL, ""]
    assert reasons(texts, True) == [reasons([text], True)[0] for text in texts]
