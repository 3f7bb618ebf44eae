"""A profile as it is printed."""

from typing import Any

from tweetclf.reports.wording import aligned


def summarise_profile(profile: dict[str, Any]) -> str:
    details, reading = profile["wording"]["classes"], profile["reading"]
    table = [["class", "rows", "share", "characters", "words"]] + [
        [
            each["name"],
            f"{each['rows']:,}",
            f"{each['share']:.1%}",
            *(f"{mean:.1f}" for mean in detail["means"][:2]),
        ]
        for each, detail in zip(profile["classes"], details, strict=False)
    ]
    facts = [
        f"{profile['rows']:,} rows",
        f"{len(profile['classes']):,} class(es)",
        f"{profile['copies']['count']:,} near-duplicates",
    ]
    if reading["max_length"]:
        facts.append(f"{reading['cut_share']:.1%} cut at {reading['max_length']} tokens")
    found = "\n".join(f"- {fact} {advice}" for fact, advice in profile["findings"])
    blocks = [", ".join(facts), aligned(table), found or "Nothing stands in the way of training."]
    return "\n\n".join(blocks)
