// A worker's output arrives before its exit, its input keeps it alive while it is read, and SHARE_ENV works both ways.
const { SHARE_ENV, Worker, isMainThread } = require('worker_threads');

if (isMainThread) {
  process.env.FROM_PARENT = 'early';
  process.env.DOOMED = 'yes';
  process.on('worker', ({ threadName }) => console.log('started', threadName));
  const options = { stdin: true, stdout: true, stderr: true, env: SHARE_ENV, name: 'echo' };
  const worker = new Worker(__filename, { ...options, execArgv: ['--unhandled-rejections=none'] });
  const heard = { stdout: '', stderr: '' };
  for (const name in heard) worker[name].on('data', (chunk) => (heard[name] += chunk));
  process.env.FROM_PARENT = 'late';
  worker.stdin.end('input');
  worker.on('exit', (code) => console.log(code, heard, process.env.FROM_WORKER, 'DOOMED' in process.env));
} else {
  Promise.reject(new Error('ignored'));
  process.stdin.on('data', (chunk) => console.log(`${chunk}`, process.env.FROM_PARENT, process.execArgv));
  process.on('exit', () => console.error('last words'));
  process.env.FROM_WORKER = 1;
  delete process.env.DOOMED;
}
