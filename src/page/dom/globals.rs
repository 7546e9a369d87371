//! The DOM's interfaces as globals of the window. Each loads when it is first used.

use rquickjs::{Ctx, Result};

use crate::script::{Global, define_globals};

/// Each module, and the interfaces that it exports.
const INTERFACES: &[(&str, &str)] = &[
    ("page/dom/js/animation.js", "Animation DocumentTimeline"),
    ("page/dom/js/keyframe_effect.js", "KeyframeEffect"),
    ("page/dom/js/attr.js", "Attr NamedNodeMap"),
    ("page/dom/js/character_data.js", "CharacterData Comment Text"),
    ("page/dom/js/collections.js", "HTMLCollection NodeList"),
    ("page/dom/js/dataset.js", "DOMStringMap"),
    ("page/dom/js/doctype.js", "DocumentType"),
    ("page/dom/js/document.js", "Document HTMLDocument"),
    ("page/dom/js/element.js", "Element"),
    ("page/dom/js/form.js", "RadioNodeList"),
    ("page/dom/js/fragment.js", "DocumentFragment ShadowRoot"),
    ("page/dom/js/html_element.js", "HTMLElement MathMLElement SVGElement"),
    ("page/dom/js/implementation.js", "DOMImplementation DOMParser"),
    ("page/dom/js/mutation_observer.js", "MutationObserver"),
    ("page/dom/js/mutation_record.js", "MutationRecord"),
    ("page/dom/js/node.js", "Node"),
    ("page/dom/js/range.js", "Range"),
    ("page/dom/js/rect.js", "DOMRect"),
    ("page/dom/js/selection.js", "Selection"),
    ("page/dom/js/special_elements.js", "Image Option"),
    ("page/dom/js/style.js", "CSS CSSStyleDeclaration"),
    ("page/dom/js/token_list.js", "DOMTokenList"),
    ("page/dom/js/traversal.js", "NodeFilter NodeIterator TreeWalker"),
    ("page/dom/js/validity.js", "ValidityState"),
    (
        "page/dom/js/ui_events.js",
        "CompositionEvent DragEvent FocusEvent InputEvent KeyboardEvent MouseEvent \
        PointerEvent TextEvent UIEvent WheelEvent",
    ),
    (
        "page/dom/js/other_events.js",
        "AnimationEvent AnimationPlaybackEvent BeforeUnloadEvent FormDataEvent \
        HashChangeEvent PageTransitionEvent PopStateEvent StorageEvent SubmitEvent ToggleEvent \
        TransitionEvent",
    ),
    (
        "page/dom/js/interfaces.js",
        "HTMLAnchorElement HTMLAreaElement HTMLAudioElement HTMLBaseElement HTMLBodyElement \
        HTMLBRElement HTMLButtonElement HTMLCanvasElement HTMLDataElement \
        HTMLDataListElement HTMLDetailsElement HTMLDialogElement HTMLDivElement \
        HTMLDListElement HTMLEmbedElement HTMLFieldSetElement HTMLFormElement HTMLFrameElement \
        HTMLFrameSetElement HTMLHeadElement HTMLHeadingElement HTMLHRElement HTMLHtmlElement \
        HTMLIFrameElement HTMLImageElement HTMLInputElement HTMLLabelElement HTMLLegendElement HTMLLIElement \
        HTMLLinkElement HTMLMapElement HTMLMediaElement HTMLMenuElement HTMLMetaElement \
        HTMLMeterElement HTMLModElement HTMLObjectElement HTMLOListElement \
        HTMLOptGroupElement HTMLOptionElement HTMLOutputElement HTMLParagraphElement \
        HTMLPictureElement HTMLPreElement HTMLProgressElement HTMLQuoteElement \
        HTMLScriptElement HTMLSelectElement HTMLSlotElement HTMLSourceElement \
        HTMLSpanElement HTMLStyleElement HTMLTableElement HTMLTableCaptionElement \
        HTMLTableCellElement HTMLTableColElement HTMLTableRowElement HTMLTableSectionElement \
        HTMLTemplateElement HTMLTextAreaElement HTMLTimeElement HTMLTitleElement \
        HTMLTrackElement HTMLUListElement HTMLUnknownElement HTMLVideoElement SVGSVGElement",
    ),
];

pub(crate) fn define_interfaces(ctx: &Ctx<'_>) -> Result<()> {
    let globals = INTERFACES
        .iter()
        .flat_map(|(module, names)| names.split(' ').map(|name| Global::new(name, module)));
    define_globals(ctx, &globals.collect::<Vec<_>>())
}
