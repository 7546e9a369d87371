// A window has every on… attribute, and a body shares some with it, unless that body has no window.
window.ontransitionend = (event) => console.log(event.type);
window.onwebkitanimationend = (event) => console.log(event.type);
dispatchEvent(new Event('transitionend'));
dispatchEvent(new Event('webkitAnimationEnd'));

document.body.setAttribute('onlanguagechange', 'console.log(event.type)');
console.log(JSON.stringify(`${window.onlanguagechange}`));
dispatchEvent(new Event('languagechange'));

const { body } = document.implementation.createHTMLDocument();
body.ononline = () => {};
console.log(body.onlanguagechange, window.ononline);

const frame = document.createElement('iframe');
frame.onload = () => console.log('an empty frame loads at once');
document.body.append(frame);
console.log('appended');
