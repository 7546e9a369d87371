// Beacons and keepalive requests share 64 KiB, which each holds until it has been answered.
const body = 'x'.repeat(40000);
const post = () => fetch('assets/hello.txt', { method: 'POST', keepalive: true, body }).then((it) => it.text(), (error) => error.name);
const beacon = (data) => navigator.sendBeacon('assets/hello.txt', data);
const pause = () => new Promise((resolve) => setTimeout(resolve, 150));
(async () => {
  console.log(beacon(body), beacon(body), beacon('small'), await post());
  await pause();
  const first = post();
  console.log(beacon(body), await post(), await first);
  await pause();
  console.log(await post(), await post(), await post());
  await pause();
  console.log(beacon(body));
})();
