console.log('blocking script');
