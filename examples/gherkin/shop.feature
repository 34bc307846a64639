@shop
Feature: Shopping

  Rule: A guest can buy

    Background:
      Given I tap "Browse as guest"

    Scenario: The cart lists what was added
      Given I have these products in my cart:
        | product    |
        | Cobalt Mug |
        | Coral Tent |
      When I open the Cart tab
      Then I should be on the cart screen
      And I should see these items:
        | item       | price   |
        | Cobalt Mug | $12.00  |
        | Coral Tent | $190.00 |
      And I should see "Total: $202.00"

    @smoke
    Scenario: Buy a mug
      Given I have a Cobalt Mug in my cart
      When I open the Cart tab and tap "Checkout"
      And I fill in the form with:
        | Full name | Ada Lovelace         |
        | Address   | 12 St James's Square |
        | City      | London               |
        | Postcode  | SW1Y 4JH             |
      Then "Place order" should be disabled
      When I check "I accept the terms"
      And I tap "Place order"
      Then I should see "Thank you for your order"

  Rule: Only the right password signs in

    Scenario Outline: Sign in
      Given the app is open
      When the user enters:
        | Email           | Password   |
        | ada@example.com | <password> |
      And the user taps "Sign in"
      Then the user should see "<message>"

      Examples:
        | case  | password        | message                 |
        | right | correct-horse   | Hello, Ada              |
        | wrong | not-my-password | Wrong email or password |
