"""The ids that Dash callbacks use. The scripts in ``assets/js`` find theirs by name."""

from enum import StrEnum


class Id(StrEnum):
    PROJECT = "project"
    PAGE = "page"  # the name of the page that is shown
    FIT = "fit"  # set by the page whenever a newly learned graph takes over
    HEATMAP_INITIAL = "heatmap-initial"
    HEATMAP_FINAL = "heatmap-final"
    HEATMAP_IDEAL = "heatmap-ideal"
    CAPTION_INITIAL = "caption-initial"
    CAPTION_FINAL = "caption-final"
    CAPTION_IDEAL = "caption-ideal"
    TITLE_IDEAL = "title-ideal"
