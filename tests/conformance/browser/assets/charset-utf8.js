console.log('script', document.currentScript?.id, 'привет');
