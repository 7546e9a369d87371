// A StorageEvent's fields are strings or null, from its constructor and from initStorageEvent.
const show = ({ type, bubbles, key, oldValue, newValue, url, storageArea }) =>
  console.log(JSON.stringify([type, bubbles, key, oldValue, newValue, url, storageArea === localStorage]));
const event = new StorageEvent('made', { key: 1, oldValue: undefined, newValue: {}, url: null });
show(event);
event.initStorageEvent('again', true, false, null, 2, 'new', 'there', localStorage);
show(event);
event.initStorageEvent('bare');
show(event);
