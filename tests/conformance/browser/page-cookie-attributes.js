// What a cookie's attributes allow, and the order in which cookies are listed.
function set(...texts) {
  for (const text of texts) document.cookie = text;
  console.log(document.cookie);
  for (const text of texts) document.cookie = `${text}; max-age=0`;
}
set('a=1', 'b=1', 'c=1', 'a=1', 'b=2');
set('root=1; path=/', 'elsewhere=1; path=/no/such/folder', 'relative=1; path=x');
set('foreign=1; domain=other.test', 'empty=1; domain=', ' spaced = a b ', 'bare');
set('hidden=1; HttpOnly', 'none=1; SameSite=None', 'lax=1; SameSite=Lax', 'both=1; SameSite=None; Secure');
set('__Secure-a=1', '__Secure-b=1; Secure', '__Host-c=1; Secure; Path=/', 'part=1; Partitioned');
set('old=1; expires=Thu, 01-Jan-70 00:00:01 GMT', 'vague=1; expires=0', 'late=1; expires=1 Jan 2400 00:00:00');
set('gone=1', 'gone=; max-age=-1', 'odd=1; max-age=1x', `big=${'x'.repeat(4094)}`, 'control=a\x01b', '=');
