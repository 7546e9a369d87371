// No package says what this file is, so its syntax does.
import { basename } from 'path';
console.log(basename(import.meta.filename), typeof require, await 'awaited');
