const kettle = {
  report(how) {
    console.log(`${how}: this is ${this === kettle ? 'the kettle' : this}`);
  },
};

kettle.report('called');
setTimeout(kettle.report, 10, 'passed');
setTimeout(kettle.report.bind(kettle), 20, 'bound');
setTimeout(() => kettle.report('wrapped'), 30);
