process.on('warning', (warning) => console.log(warning.name, JSON.stringify(warning.message)));
for (const delay of [-1, -2, NaN, 'soon', 2 ** 31, Infinity, 0, null]) clearTimeout(setTimeout(() => {}, delay));
process.emitWarning('custom', { type: 'OwnWarning', code: 'OWN' });
process.nextTick(() => console.log('tick'));
