export const price = 3;
export default 'price list';
