console.log('defer script');
