// Items are strings, and are properties too unless a member has the name.
for (const storage of [localStorage, sessionStorage]) {
  storage.clear();
  storage.setItem('count', 1);
  storage.name = { toString: () => 'Ada' };
  storage.setItem('getItem', 'hidden');
  console.log(storage.length, storage.count, storage.getItem('name'), typeof storage.getItem, storage.getItem('none'));
  delete storage.count;
  storage.removeItem('getItem');
  console.log(JSON.stringify(storage), storage.key(0), storage.key(1), 'name' in storage, storage instanceof Storage);
  try {
    storage.big = 'x'.repeat(6e6);
  } catch (e) {
    console.log(e.name, storage.length);
  }
}
