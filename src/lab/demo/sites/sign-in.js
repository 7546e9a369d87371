const tab = `tab ${location.hash.slice(1) || 1}`;

window.signIn = async function signIn() {
  if (localStorage.token) return console.log(`${tab} uses the stored token`);
  console.log(`${tab} asks for a token`);
  const response = await fetch('token.json', { method: 'POST' });
  localStorage.token = (await response.json()).token;
  console.log(`${tab} stores its token`);
};
