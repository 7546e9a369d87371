// A priority cannot be set from its own change event, not even to the same value.
const controller = new TaskController();
controller.signal.onprioritychange = () => {
  for (const priority of ['background', 'user-blocking']) {
    try { controller.setPriority(priority); } catch (error) { console.log(priority, error.name); }
  }
};
controller.setPriority('background');
console.log(controller.signal.priority);
