"""Images and controls that a screen reader has no name for."""

from __future__ import annotations

from forge_hooks.core.paths import suffix
from forge_hooks.core.verdict import ERROR, WARNING, Finding
from forge_hooks.gates.ui.design import Design
from forge_hooks.gates.ui.model import COMPUTED, Element

NAMING = ("aria-label", "aria-labelledby", "title")
FILLING = ("v-text", "v-html", "x-text", "x-html", "dangerouslysetinnerhtml", "children", "text")
NEED_NO_LABEL = ("hidden", "submit", "reset", "button", "image", COMPUTED)


def check(design: Design) -> list[Finding]:
    findings = []
    for source in design.sources:
        targets = (e.attributes["for"] for e in source.elements if "for" in e.attributes)
        labelled = {COMPUTED if COMPUTED in target else target for target in targets}
        for element in source.elements:
            finding = _fault(element, labelled)
            if finding and not (_is_named(element) or any(map(_is_hidden, element.lineage()))):
                if _inherits_attributes(element):
                    finding.severity = WARNING
                findings.append(finding)
    return findings


def _fault(element: Element, labelled: set[str]) -> Finding | None:
    tag = element.tag
    attributes = element.attributes
    if tag == "img" or (tag, attributes.get("type")) == ("input", "image"):
        return _of_image(element)
    if tag in ("input", "select", "textarea"):
        return _of_field(element, labelled)
    if tag == "button" or (tag == "a" and "href" in attributes):
        return _of_control(element)
    return None


def _of_image(image: Element) -> Finding | None:
    if "alt" in image.attributes or image.attributes.get("role") in ("none", "presentation"):
        return None
    fix = 'say what it shows in alt, or give it alt="" if it is decoration'
    return image.place.finding("missing-alt", ERROR, f"{image} has no alt text", fix, str(image))


def _of_control(control: Element) -> Finding | None:
    if any(map(_gives_text, control.subtree())):
        return None
    # A script may fill `<button></button>`, but hardly `<button><svg/></button>`.
    severity = ERROR if control.children else WARNING
    message = f"{control} has no name"
    fix = "give it text, or an aria-label"
    return control.place.finding("missing-label", severity, message, fix, str(control))


def _of_field(field: Element, labelled: set[str]) -> Finding | None:
    lineage = list(field.lineage())
    identity = field.attributes.get("id")
    if field.attributes.get("type", "").lower() in NEED_NO_LABEL or identity in labelled:
        return None
    if any("label" in e.tag.lower() or "label" in e.attributes for e in lineage):
        return None
    if identity and (COMPUTED in identity or COMPUTED in labelled):
        return None
    message = f"{field} has no label"
    severity = ERROR
    if "placeholder" in field.attributes:
        message = f"{message}; a placeholder goes once it is filled"
        severity = WARNING
    elif _may_be_labelled_elsewhere(lineage):
        severity = WARNING
    fix = "give it a <label>, or an aria-label"
    return field.place.finding("missing-label", severity, message, fix, str(field))


def _may_be_labelled_elsewhere(lineage: list[Element]) -> bool:
    """Another file may hold a label for this field's id, or one around this whole fragment."""
    if any(element.is_component for element in lineage):
        return True
    if lineage[-1].tag in ("html", "body"):
        return False
    return bool(lineage[0].attributes.get("id")) or all(e.tag != "form" for e in lineage)


def _inherits_attributes(element: Element) -> bool:
    """Vue passes a component's attributes on to its root, so each use of it may give a name."""
    is_root = element.depth == 1 and element.parent and element.parent.tag == "template"
    return bool(is_root) and suffix(element.place.path) == ".vue"


def _is_named(element: Element) -> bool:
    return element.has_unseen_attributes or any(map(element.attributes.get, NAMING))


def _is_hidden(element: Element) -> bool:
    attributes = element.attributes
    if element.tag == "input":
        style = attributes.get("style", "").replace(" ", "")
        if "hidden" in element.classes or "display:none" in style:
            return True
    is_unread = attributes.get("aria-hidden") == "true"
    return is_unread or "hidden" in attributes or element.tag == "noscript"


def _gives_text(element: Element) -> bool:
    is_filled = any(name in FILLING or "i18n" in name for name in element.attributes)
    is_image = element.tag == "img" and element.attributes.get("alt") != ""  # see missing-alt
    return element.has_text or element.is_component or _is_named(element) or is_filled or is_image
