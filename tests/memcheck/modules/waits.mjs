export const waited = await true;
