//! The DOM's interfaces as globals of the window. Each loads when it is first used.

use rquickjs::{Ctx, Result};

use crate::script::{Global, define_globals};

/// Each module, and the interfaces that it exports.
const INTERFACES: &[(&str, &str)] = &[
    ("host/browser/dom/js/animation.js", "Animation DocumentTimeline"),
    ("host/browser/dom/js/keyframe_effect.js", "KeyframeEffect"),
    ("host/browser/dom/js/attr.js", "Attr NamedNodeMap"),
    ("host/browser/dom/js/character_data.js", "CharacterData Comment Text"),
    ("host/browser/dom/js/collections.js", "HTMLCollection NodeList"),
    ("host/browser/dom/js/dataset.js", "DOMStringMap"),
    ("host/browser/dom/js/doctype.js", "DocumentType"),
    ("host/browser/dom/js/document.js", "Document HTMLDocument"),
    ("host/browser/dom/js/element.js", "Element"),
    ("host/browser/dom/js/form.js", "RadioNodeList"),
    ("host/browser/dom/js/fragment.js", "DocumentFragment ShadowRoot"),
    ("host/browser/dom/js/html_element.js", "HTMLElement MathMLElement SVGElement"),
    ("host/browser/dom/js/implementation.js", "DOMImplementation DOMParser"),
    ("host/browser/dom/js/mutation_observer.js", "MutationObserver"),
    ("host/browser/dom/js/mutation_record.js", "MutationRecord"),
    ("host/browser/dom/js/node.js", "Node"),
    ("host/browser/dom/js/range.js", "Range"),
    ("host/browser/dom/js/rect.js", "DOMRect"),
    ("host/browser/dom/js/selection.js", "Selection"),
    ("host/browser/dom/js/special_elements.js", "Image Option"),
    ("host/browser/dom/js/style.js", "CSS CSSStyleDeclaration"),
    ("host/browser/dom/js/token_list.js", "DOMTokenList"),
    ("host/browser/dom/js/traversal.js", "NodeFilter NodeIterator TreeWalker"),
    ("host/browser/dom/js/validity.js", "ValidityState"),
    (
        "host/browser/dom/js/ui_events.js",
        "CompositionEvent DragEvent FocusEvent InputEvent KeyboardEvent MouseEvent \
        PointerEvent TextEvent UIEvent WheelEvent",
    ),
    (
        "host/browser/dom/js/other_events.js",
        "AnimationEvent AnimationPlaybackEvent BeforeUnloadEvent FormDataEvent \
        HashChangeEvent PageTransitionEvent PopStateEvent StorageEvent SubmitEvent ToggleEvent \
        TransitionEvent",
    ),
    (
        "host/browser/dom/js/interfaces.js",
        "HTMLAnchorElement HTMLAreaElement HTMLAudioElement HTMLBaseElement HTMLBodyElement \
        HTMLBRElement HTMLButtonElement HTMLCanvasElement HTMLDataElement \
        HTMLDataListElement HTMLDetailsElement HTMLDialogElement HTMLDivElement \
        HTMLDListElement HTMLEmbedElement HTMLFieldSetElement HTMLFormElement HTMLFrameSetElement \
        HTMLHeadElement HTMLHeadingElement HTMLHRElement HTMLHtmlElement HTMLIFrameElement \
        HTMLImageElement HTMLInputElement HTMLLabelElement HTMLLegendElement HTMLLIElement \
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
