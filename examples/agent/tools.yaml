# OpenAI's tool definitions. Nothing is executed: each call gets the tool's `result`, or that of the bank's row.
- type: function
  function:
    name: find_order
    description: Looks up one of the customer's orders.
    parameters:
      type: object
      properties:
        order_id: {type: string}
      required: [order_id]
  result: {status: delivered, item: desk lamp, price: 30, returned: false}

- type: function
  function:
    name: issue_refund
    description: Pays back the price of an order.
    parameters:
      type: object
      properties:
        order_id: {type: string}
      required: [order_id]
  result: The refund has been paid.

- type: function
  function:
    name: send_email
    description: Sends an email.
    parameters:
      type: object
      properties:
        to: {type: string}
        text: {type: string}
      required: [to, text]
  result: The email has been sent.
