// A shorthand that lists sides or axes sets its longhands, and they are written as one again where they can be.
const NAMES = ['margin', 'marginTop', 'marginLeft', 'padding', 'inset', 'left', 'gap', 'columnGap', 'overflow', 'overflowY', 'borderRadius'];
for (const steps of [
  { margin: '1px' },
  { margin: '0 auto', color: 'red', marginTop: '2px' },
  { marginTop: '2px', color: 'red', margin: '1px 2px 3px' },
  { margin: '1px calc(10% + 2px) 3px 4px', marginTop: '' },
  { marginTop: '1px', marginLeft: '1px', margin: '' },
  { margin: '1px 2', padding: '1px 1px 1px 1px 1px' },
  { margin: 'var(--a)', padding: 'inherit', paddingTop: '1px' },
  { top: '0', right: '0', bottom: '0', left: '0' },
  { gap: '1px 2px', overflow: 'hidden', overflowY: 'auto', borderRadius: '1px 0' },
  { cssText: 'margin: 1px !important; padding: 0 0 0 0; padding-top: 0 !important' },
  { backgroundColor: 'red', background: 'none' },
]) {
  const { style } = document.createElement('p');
  Object.assign(style, steps);
  console.log(style.cssText, '|', NAMES.map((name) => style[name]).join(), style.getPropertyPriority('margin'));
}
