await 0;
note('waiter');
