Object.defineProperty(exports, '__esModule', { value: true });
exports.plain = exports['with space'] = 1;
// exports.commented = 2;
Object.defineProperty(exports, 'defined', { enumerable: true, value: 3 });
const __exportStar = (from) => Object.assign(exports, from);
__exportStar(require('./literal.js'));
