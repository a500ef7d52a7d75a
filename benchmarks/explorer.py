"""How soon a facet click repaints the explorer's phrases, beside the summary request's own time.

Uses the collection in SUMLENS_BENCH_COLLECTION, or else all of `news` as `bench-news`.
"""

import os
import shutil
import statistics
import sys
from contextlib import nullcontext

import urllib3
from harness import (
    data_folder,
    duration,
    heading,
    median_seconds,
    news_collection,
    opensearch,
    row,
    service,
)
from playwright.sync_api import Page, expect, sync_playwright

CLICKS = 12
# From the click to the end of the frame that draws the new phrases.
CLICK = """(box) => new Promise((resolve) => {
    const panel = document.querySelector("#view .panel");
    performance.clearResourceTimings();
    const started = performance.now();
    const report = () => resolve([
        (performance.now() - started) / 1000,
        performance.getEntriesByType("resource").find((e) => e.name.includes("/summary?")).name,
    ]);
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(report));
    }).observe(panel, { childList: true });
    box.click();
})"""
_http = urllib3.PoolManager()


def settle(page: Page) -> None:
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=120_000)


def uncached(url: str) -> None:
    response = _http.request("GET", url, headers={"Cache-Control": "no-cache"})
    if response.status != 200:
        raise RuntimeError(response.data.decode())


def main() -> None:
    news = data_folder(__doc__) / "news"
    chromium = shutil.which("chromium") or sys.exit("There is no chromium on PATH.")
    given = os.environ.get("SUMLENS_BENCH_COLLECTION")
    with (
        opensearch(),
        nullcontext(given) if given else news_collection(news) as name,
        service() as (url, _),
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"{url}/?collection={name}")
        settle(page)
        boxes = page.locator("#facets input")
        heading("Facet", "Click to repaint", "Summary alone", "Ratio")
        ratios = []
        # The service is new and no value is clicked twice, so no click is answered from its cache.
        for place in range(0, boxes.count(), max(1, boxes.count() // CLICKS))[:CLICKS]:
            label = boxes.nth(place).get_attribute("data-key")
            repaint, request = boxes.nth(place).evaluate(CLICK)
            settle(page)
            alone = median_seconds(uncached, [request] * 3)
            ratios.append(repaint / alone)
            row(label, duration(repaint), duration(alone), f"{ratios[-1]:.2f}×")
            page.go_back()
            settle(page)
        print(
            f"\nMedian {statistics.median(ratios):.2f}×, worst {max(ratios):.2f}×; the limit is 2×."
        )


if __name__ == "__main__":
    main()
