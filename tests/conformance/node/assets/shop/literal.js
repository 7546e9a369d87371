const first = 1;
module.exports = { first, second: first, third() {}, unseen: first };
