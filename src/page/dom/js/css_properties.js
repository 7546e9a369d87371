'use strict';

/** The properties that a style has accessors for: Chromium's, without the rarest. `setProperty` takes any name. */
const PROPERTIES = `
  accent-color align-content align-items align-self alignment-baseline all anchor-name anchor-scope animation
  animation-composition animation-delay animation-direction animation-duration animation-fill-mode
  animation-iteration-count animation-name animation-play-state animation-range animation-timeline
  animation-timing-function appearance aspect-ratio backdrop-filter backface-visibility background
  background-attachment background-blend-mode background-clip background-color background-image background-origin
  background-position background-position-x background-position-y background-repeat background-size baseline-shift
  baseline-source block-size border border-block border-bottom border-bottom-color border-bottom-left-radius
  border-bottom-right-radius border-bottom-style border-bottom-width border-collapse border-color
  border-end-end-radius border-end-start-radius border-image border-image-outset border-image-repeat
  border-image-slice border-image-source border-image-width border-inline border-left border-left-color
  border-left-style border-left-width border-radius border-right border-right-color border-right-style
  border-right-width border-shape border-spacing border-start-end-radius border-start-start-radius border-style
  border-top border-top-color border-top-left-radius border-top-right-radius border-top-style border-top-width
  border-width bottom box-decoration-break box-shadow box-sizing break-after break-before break-inside caption-side
  caret-animation caret-color caret-shape clear clip clip-path clip-rule color color-interpolation
  color-interpolation-filters color-rendering color-scheme column-count column-fill column-gap column-height
  column-rule column-rule-color column-rule-style column-rule-width column-span column-width column-wrap columns
  contain container container-name container-type content content-visibility counter-increment counter-reset
  counter-set cursor cx cy d direction display dominant-baseline dynamic-range-limit empty-cells field-sizing fill
  fill-opacity fill-rule filter flex flex-basis flex-direction flex-flow flex-grow flex-line-count flex-shrink
  flex-wrap float flood-color flood-opacity font font-family font-feature-settings font-kerning font-optical-sizing
  font-palette font-size font-size-adjust font-stretch font-style font-synthesis font-variant
  font-variation-settings font-weight forced-color-adjust frame-sizing gap grid grid-area grid-auto-columns
  grid-auto-flow grid-auto-rows grid-column grid-column-end grid-column-gap grid-column-start grid-gap grid-row
  grid-row-end grid-row-gap grid-row-start grid-template grid-template-areas grid-template-columns
  grid-template-rows height hyphenate-character hyphenate-limit-chars hyphens image-orientation image-rendering
  initial-letter inline-size inset inset-block inset-block-end inset-block-start inset-inline inset-inline-end
  inset-inline-start interactivity interpolate-size isolation justify-content justify-items justify-self left
  letter-spacing lighting-color line-break line-height list-style list-style-image list-style-position
  list-style-type margin margin-block margin-block-end margin-block-start margin-bottom margin-inline
  margin-inline-end margin-inline-start margin-left margin-right margin-top margin-trim marker marker-end marker-mid
  marker-start mask mask-clip mask-composite mask-image mask-mode mask-origin mask-position mask-repeat mask-size
  mask-type max-block-size max-height max-inline-size max-width min-block-size min-height min-inline-size min-width
  mix-blend-mode object-fit object-position object-view-box offset offset-anchor offset-distance offset-path
  offset-position offset-rotate opacity order orphans outline outline-color outline-offset outline-style
  outline-width overflow overflow-anchor overflow-block overflow-clip-margin overflow-inline overflow-wrap
  overflow-x overflow-y overlay overscroll-behavior overscroll-behavior-block overscroll-behavior-inline
  overscroll-behavior-x overscroll-behavior-y padding padding-block padding-block-end padding-block-start
  padding-bottom padding-inline padding-inline-end padding-inline-start padding-left padding-right padding-top page
  page-break-after page-break-before page-break-inside paint-order perspective perspective-origin place-content
  place-items place-self pointer-events position position-anchor position-area position-visibility
  print-color-adjust quotes r reading-flow reading-order resize right rotate row-gap ruby-align ruby-overhang
  ruby-position rx ry scale scroll-axis-lock scroll-behavior scroll-initial-target scroll-margin scroll-marker-group
  scroll-padding scroll-snap-align scroll-snap-stop scroll-snap-type scroll-target-group scrollbar-color
  scrollbar-gutter scrollbar-width shape-image-threshold shape-margin shape-outside shape-rendering stop-color
  stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit
  stroke-opacity stroke-width tab-size table-layout text-align text-align-last text-anchor text-autospace text-box
  text-box-edge text-box-trim text-combine-upright text-decoration text-decoration-color text-decoration-line
  text-decoration-skip-ink text-decoration-style text-decoration-thickness text-emphasis text-emphasis-color
  text-emphasis-position text-emphasis-style text-fit text-indent text-justify text-orientation text-overflow
  text-rendering text-shadow text-size-adjust text-spacing-trim text-transform text-underline-offset
  text-underline-position text-wrap text-wrap-mode text-wrap-style timeline-scope top touch-action transform
  transform-box transform-origin transform-style transition transition-behavior transition-delay transition-duration
  transition-property transition-timing-function translate unicode-bidi user-select vector-effect vertical-align
  view-transition-class view-transition-group view-transition-name view-transition-scope visibility white-space
  white-space-collapse widows width will-change word-break word-spacing word-wrap writing-mode x y z-index zoom
  -webkit-appearance -webkit-box-orient -webkit-line-clamp -webkit-text-fill-color -webkit-transform
  -webkit-transition -webkit-user-select`;

module.exports = { PROPERTIES };
