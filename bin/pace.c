#include "pace.h"

/* The longer an outage lasts, the less we ask of the controller. */
void pace_order(Waiter *waiter) {
    Order *order = &waiter->order;
    usec_t age = waiter->failure ? now() - waiter->failure_began : 0;

    order->pause = age < 5 * MINUTE ? 500 * MSEC : age < 15 * MINUTE ? 1500 * MSEC : 3 * SEC;
    order->calm = (age < 15 * MINUTE ? 1 : 3) * jitter(10 * SEC, 12 * SEC);
    order->on_controller =
        order->purpose != PURPOSE_CHECK && waiter->failure && streq(waiter->failure->check, "controller");
}

usec_t pace_next_look(const Waiter *waiter) {
    const Order *order = &waiter->order;
    Pace pace = cause_info(waiter->failure ? waiter->failure->cause : CAUSE_NONE)->pace;
    usec_t age = now() - waiter->failure_began, interval;

    if (pace == PACE_ON_EVENT || order->purpose == PURPOSE_CHECK) {
        bool on_controller = order->purpose != PURPOSE_CHECK && waiter->failure && waiter->report->retry_at &&
                             cause_info(waiter->failure->cause)->class == CLASS_CONTROLLER;

        return on_controller ? waiter->report->retry_at : now() + order->calm;
    }
    if (pace == PACE_FADING)
        interval = MAX(MIN(2 * age + 2 * MSEC, SEC), MIN(age / 4, order->calm));
    else
        interval = pace == PACE_EAGER ? order->pause : MIN(2 * order->pause, 3 * SEC);
    return (pace == PACE_FADING ? now() : waiter->look_began) + jitter(interval * 7 / 10, interval * 13 / 10);
}
