// Only an image loads as one, and then it has its size.
const svg = (attributes) => `data:image/svg+xml,<svg ${attributes}/>`;
(async () => {
  for (const src of [
    'data:text/plain;base64,R0lGODlhAgADAIAAAAAAAP///ywAAAAAAgADAAACAoRfADs=',
    'data:image/png,not an image',
    'assets/charset-utf8.js',
    svg('xmlns="http://www.w3.org/2000/svg" width="5" height="7px"'),
    svg('width="5" height="7"'),
  ]) {
    const image = Object.assign(new Image(), { src });
    const { type } = await new Promise((resolve) => (image.onload = image.onerror = resolve));
    console.log(type, image.naturalWidth, image.naturalHeight, image.width, image.height, image.complete);
  }
})();
