parent.log('external', document.body.children.length);
