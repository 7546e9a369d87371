export { price } from '#price';
export { format } from 'till';
