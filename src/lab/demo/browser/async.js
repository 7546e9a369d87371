console.log('async script');
