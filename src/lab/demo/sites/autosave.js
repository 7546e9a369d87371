const draft = document.querySelector('#draft');
let timer;

function save() {
  localStorage.draft = draft.value;
  console.log(`saved "${draft.value}"`);
}

draft.oninput = () => {
  console.log(`typed "${draft.value}"`);
  clearTimeout(timer);
  timer = setTimeout(save, 500);
};
