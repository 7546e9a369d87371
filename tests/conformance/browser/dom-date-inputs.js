// A date or a time is a number, with limits and steps, and an input drops one that is not valid.
const VALUES = {
  date: ['2024-02-29', '2023-02-29', '0000-01-01', '0099-12-31', '2024-1-1'],
  month: ['2024-02', '1969-12', '2024-13'],
  week: ['2020-W53', '2021-W53', '2021-W01', '2021-W00'],
  time: ['09:30', '09:30:15.5', '24:00', '23:59'],
  'datetime-local': ['2024-02-29T09:30', '2024-02-29 09:30:00', '2024-02-29T09:00:10.500', '2024-02-29T09:00', '2024-02-29'],
  number: ['1.5', '1e999', '2'],
};
for (const [type, values] of Object.entries(VALUES)) {
  for (const value of values) {
    for (const limits of [{}, { min: values[0], step: 2 }, { max: values[0] }]) {
      const input = Object.assign(document.createElement('input'), { type, ...limits, value });
      const { rangeUnderflow, rangeOverflow, stepMismatch } = input.validity;
      console.log(type, `"${input.value}"`, input.valueAsNumber, rangeUnderflow, rangeOverflow, stepMismatch);
    }
  }
}
