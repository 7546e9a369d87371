// In an inline handler, `remove` and `append` mean the page's own functions, and not the element's methods.
var remove = () => console.log('the global remove');
var append = () => console.log('the global append');
document.body.insertAdjacentHTML('beforeend', '<p onclick="remove(); append(); console.log(tagName)"></p>');
document.querySelector('p').click();
